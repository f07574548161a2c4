//! `tittat rules --flat`.

use crate::harness::{Sandbox, json, run};

/// The flat form of a variant, once `compare` has proved it the same game.
fn flat(base: &str, variant: &str) -> String {
    let sandbox = Sandbox::new();
    let output = sandbox.write("base.tat", base).write("variant.tat", variant).run(&["rules", "variant", "--flat"]);
    assert_eq!(output.code, 0, "{output:?}");
    let compared = sandbox.write("flat.tat", &output.stdout).run(&["compare", "variant", "flat"]);
    assert!(compared.code == 0 && compared.stdout.contains("are the same game"), "{}{compared:?}", output.stdout);
    output.stdout
}

#[test]
fn rules_come_in_the_order_in_which_they_apply() {
    let base = "# Of the base alone.\ngame \"Base\"\nplayers X, O\nboard grid(size, 2)\noption size = 3\nhand 2\n\
        let needless = a1\nshade a1\n# One at a time.\nmark: place on empty then continue more if to = a1  # or two\n\
        stage more {\n  # A gift.\n  gift: place on empty\n  rest: pass\n}\nthree: win when mine has line(3)\n\
        full: draw when no empty\ntest \"old\" { play c2 }\n";
    let variant = "# Mine.\ngame \"Variant\" extends \"base\"\nlet size = 4\ndrop hand\ndrop rest\n\
        gift: place on row(2) & empty otherwise empty\nlose when mine has blocks(2, 2)\ntest \"new\" { play d2 }\n";
    let expected = "# Mine.\ngame \"Variant\"\n\nplayers X, O\nboard grid(size, 2)\n\nshade a1\n\nlet size = 4\n\n\
        # One at a time.\nmark: place on empty then continue more if to = a1  # or two\n\n\
        stage more { gift: place on row(2) & empty otherwise empty }\n\n\
        three: win when mine has line(3)\nlose when mine has blocks(2, 2)\nfull: draw when no empty\n\n\
        test \"new\" { play d2 }\n";
    assert_eq!(flat(base, variant), expected);
}

#[test]
fn a_variants_new_names_do_not_change_what_its_base_means() {
    let base = "game \"Base\"\nplayers X, O\nboard grid(3, 3)\nlet stone = b2\nlet off(edge) = edge - stone\n\
        place on off(empty) & edge then say \"{count(edge)}\"\nwin when X has line(3) or a1 in O\ndraw when stuck\n";
    let variant = "game \"Variant\" extends \"base\"\npieces stone\nlet edge = c3\nlet a1 = b1\nlet X = c1\n\
        lose when edge | a1 | X in mine & stone\n";
    let text = flat(base, variant);
    let kept_apart = ["off(edge) = edge - stone_2", "& Edge then say \"{count(Edge)}\"", "A1 in O", "edge | a1 | X_2"];
    assert!(kept_apart.iter().all(|part| text.contains(part)), "{text}");
}

#[test]
fn what_is_inherited_only_if_it_fits_is_left_out() {
    let base = "game \"Base\" extends \"mnk\"\nshade d4\nshade a1\n";
    let text = flat(base, "game \"Variant\" extends \"base\"\nlet width = 3\nlet height = 3\n");
    assert!(text.contains("shade a1") && !text.contains("shade d4"), "{text}");
}

#[test]
fn every_shipped_variant_is_flat_with_the_same_moves() {
    let (sandbox, mut variants) = (Sandbox::new(), 0);
    for game in json(&["list"]).as_array().unwrap() {
        let name = game["name"].as_str().unwrap();
        let (written, flat) = (run(&["rules", name]).stdout, run(&["rules", name, "--flat"]).stdout);
        if written.contains("\" extends \"") {
            let counted = sandbox.write("flat.tat", &flat).run(&["perft", "flat.tat", "2", "--json"]).json();
            assert_eq!(
                counted["counts"].as_array().unwrap(),
                json(&["perft", name, "2"])["counts"].as_array().unwrap()
            );
            variants += 1;
        }
        assert!(!flat.contains("\" extends \"") && (flat == written || written.contains("extends")), "{flat}");
    }
    assert!(variants > 5);
}
