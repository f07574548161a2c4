//! Options and times as people type them: `size=4`, `0.5`.

use std::time::Duration;

use crate::language::wording::abridged;
use crate::model::resolve::Setting;
use crate::model::typed::{Literal, Rules};

pub(crate) fn read_setting(text: &str) -> Result<Setting, String> {
    let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
    let Some((name, value)) = parts.filter(|(name, _)| !name.is_empty()) else {
        return Err("write the option, `=` and its value, such as `size=4`".to_owned());
    };
    let value = match value.to_lowercase().replace('−', "-").as_str() {
        "true" | "yes" | "on" => Literal::Truth(true),
        "false" | "no" | "off" => Literal::Truth(false),
        number => Literal::Number(
            number
                .parse()
                .map_err(|_| format!("the value of `{}` must be a whole number, `true` or `false`", abridged(name)))?,
        ),
    };
    Ok(Setting { name: name.to_owned(), value, location: None })
}

/// The words of a text, with any spaces round an `=` taken out, so that each setting is one word.
pub(crate) fn setting_words(text: &str) -> Vec<String> {
    let closed_up = text.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let words = closed_up.split(|character: char| character.is_whitespace() || [',', ';'].contains(&character));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The settings that give this game from its file: those of the options that are not at their default.
pub(crate) fn changed_settings(rules: &Rules) -> Vec<Setting> {
    let changed = rules.options.iter().filter(|option| option.value != option.default);
    changed.map(|option| Setting { name: option.name.clone(), value: option.value, location: None }).collect()
}

/// The later settings, and the earlier ones of other options.
pub(crate) fn overridden(earlier: &[Setting], later: &[Setting]) -> Vec<Setting> {
    let kept = earlier.iter().filter(|setting| later.iter().all(|other| other.name != setting.name));
    kept.chain(later).cloned().collect()
}

/// Every option with its value: `width=7 height=6`.
pub(crate) fn written_options(rules: &Rules) -> String {
    rules.options.iter().map(|option| format!("{}={}", option.name, option.value)).collect::<Vec<_>>().join(" ")
}

pub(crate) fn read_seconds(text: &str) -> Result<Duration, String> {
    /// Long enough to mean no limit, and short enough to add to any instant.
    const LONGEST: f64 = 1e9;
    let number = text.trim().trim_end_matches('s').parse::<f64>().ok().filter(|number| *number >= 0.0);
    let time = number.and_then(|number| Duration::try_from_secs_f64(number.min(LONGEST)).ok());
    time.ok_or_else(|| "give a number of seconds, such as 10 or 0.5".to_owned())
}
