use crate::harness::{Sandbox, project, run};

const UNTIDY: &str = "GAME “A” extends \"tic-tac-toe\"\r\nthree :LOSE when mine has Line( 3 ) # why\r\n";
const TIDY: &str = "game \"A\" extends \"tic-tac-toe\"\nthree: lose when mine has line(3)  # why\n";

#[test]
fn the_projects_rule_files_are_formatted() {
    let output = run(&["fmt", "--check", project("rules").to_str().unwrap(), project("examples").to_str().unwrap()]);
    assert_eq!(output.code, 0, "{output:?}");
}

#[test]
fn check_only_reports() {
    let sandbox = Sandbox::new();
    let output = sandbox.write("a.tat", UNTIDY).write("b.tat", TIDY).run(&["fmt", "--check", "a.tat", "b.tat"]);
    assert_eq!((output.code, output.stdout.as_str()), (1, "a.tat is not formatted\n"));
    assert_eq!(sandbox.read("a.tat"), UNTIDY);
}

#[test]
fn a_faulty_file_is_left_alone_and_the_rest_are_formatted() {
    let sandbox = Sandbox::new();
    let output = sandbox.write("a.tat", "place  empty").write("b.tat", UNTIDY).run(&["fmt", ".", "--json"]);
    let files = &output.json()["files"];
    assert_eq!(
        (output.code, &files[0]["diagnostics"][0]["code"], &files[1]["changed"]),
        (1, &"syntax".into(), &true.into())
    );
    assert_eq!((sandbox.read("a.tat").as_str(), sandbox.read("b.tat").as_str()), ("place  empty", TIDY));
    assert_eq!(std::fs::read_dir(sandbox.path(".")).unwrap().count(), 2);
}

#[test]
fn a_missing_file_is_wrong_usage() {
    let output = run(&["fmt", "nowhere.tat"]);
    assert!(output.code == 2 && output.stderr.contains("no file `nowhere.tat`"), "{output:?}");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("real.tat", UNTIDY);
    std::fs::set_permissions(sandbox.path("real.tat"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.tat", sandbox.path("link.tat")).unwrap();
    assert_eq!(sandbox.run(&["fmt", "link.tat"]).code, 0);
    assert!(sandbox.path("link.tat").is_symlink());
    assert_eq!(sandbox.read("real.tat"), TIDY);
    assert_eq!(sandbox.path("real.tat").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
