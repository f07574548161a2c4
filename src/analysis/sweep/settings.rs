//! Which settings of the options a sweep tries.

use crate::language::wording::{abridged, grouped};
use crate::model::resolve::Setting;
use crate::model::typed::{GameOption, Literal, Rules};
use crate::play::session::read_setting;

pub(crate) const MOST_SETTINGS: usize = 1000;
/// How many are tried if none are named.
const USUAL_SETTINGS: usize = 27;

/// An option, and the values to try for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Axis {
    pub(crate) name: String,
    pub(crate) values: Vec<Literal>,
}

impl Axis {
    /// Reads `size=3..5`, `size=3,5`, `exact=true,false` or `size=4`.
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        let Some((name, list)) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()) else {
            return Err("write the option, `=` and its values, such as `size=3..5` or `size=3,5`".to_owned());
        };
        let (name, mut values) = (name.trim(), Vec::new());
        let value = |word: &str| {
            let refusal =
                |_| format!("give `{}` whole numbers, as in `3..5` or `3,5`, or `true,false`", abridged(name));
            read_setting(&format!("{name}={word}")).map(|setting| setting.value).map_err(refusal)
        };
        for item in list.replace('…', "..").split(',') {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            let more: Vec<Literal> = match (value(first)?, value(last)?) {
                (Literal::Number(first), Literal::Number(last)) if first > last => {
                    return Err(format!("a range goes upwards: write `{last}..{first}`"));
                }
                (Literal::Number(first), Literal::Number(last)) => {
                    (first..=last).take(MOST_SETTINGS + 1).map(Literal::Number).collect()
                }
                (first, last) => vec![first, last],
            };
            for value in more {
                values.extend((!values.contains(&value)).then_some(value));
            }
            if values.len() > MOST_SETTINGS {
                return Err(format!("a sweep tries at most {} settings", grouped(MOST_SETTINGS)));
            }
        }
        Ok(Self { name: name.to_owned(), values })
    }

    pub(crate) fn setting(&self, value: Literal) -> Setting {
        Setting { name: self.name.clone(), value, location: None }
    }

    /// A value for each option that has a range, or is true or false. Where that would be too many settings,
    /// the values nearest to the defaults.
    pub(crate) fn declared(rules: &Rules) -> Vec<Self> {
        let (mut counts, mut is_growing) = (vec![1; rules.options.len()], true);
        while std::mem::take(&mut is_growing) {
            for (index, option) in rules.options.iter().enumerate() {
                let (count, settings) = (counts[index], counts.iter().product::<usize>());
                if nearest_values(option, count + 1).len() > count && settings / count * (count + 1) <= USUAL_SETTINGS {
                    (counts[index], is_growing) = (count + 1, true);
                }
            }
        }
        let axis = |(option, count): (&GameOption, usize)| Self {
            name: option.name.clone(),
            values: nearest_values(option, count),
        };
        rules.options.iter().zip(counts).filter(|(_, count)| *count > 1).map(axis).collect()
    }
}

/// In order. Of two that are as near to the option's value, the smaller is taken, as it is mostly the quicker game.
fn nearest_values(option: &GameOption, count: usize) -> Vec<Literal> {
    match (option.value, option.bounds) {
        (Literal::Truth(_), _) if count > 1 => vec![Literal::Truth(false), Literal::Truth(true)],
        (Literal::Number(value), Some((lowest, highest))) => {
            let reach = count as i64;
            let first = value.saturating_sub(reach / 2).min(highest.saturating_sub(reach - 1)).max(lowest);
            (first..=highest).take(count).map(Literal::Number).collect()
        }
        (value, _) => vec![value],
    }
}

/// How many settings these make.
pub(crate) fn count(axes: &[Axis]) -> usize {
    axes.iter().fold(1, |count, axis| axis.values.len().saturating_mul(count))
}

/// Every setting. The last option changes fastest.
pub(super) fn combinations(axes: &[Axis]) -> Vec<Vec<Setting>> {
    let longer = |settings: &[Setting], axis: &Axis| -> Vec<Vec<Setting>> {
        axis.values.iter().map(|value| [settings, &[axis.setting(*value)]].concat()).collect()
    };
    axes.iter().fold(vec![Vec::new()], |all, axis| all.iter().flat_map(|settings| longer(settings, axis)).collect())
}
