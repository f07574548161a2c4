//! Options as people set them: `size=4`.

use crate::diagnostic::abridged;
use crate::resolve::Setting;
use crate::typed::Literal;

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
    Ok(Setting { name: name.to_owned(), value, place: None })
}
