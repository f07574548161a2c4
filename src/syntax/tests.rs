use super::*;

#[test]
fn the_shipped_games_parse() {
    for (name, text) in source::SHIPPED {
        let (_, errors) = parse(&Source::new(*name, None, text));
        assert!(errors.is_empty(), "{name}: {}", errors[0].message);
    }
}
