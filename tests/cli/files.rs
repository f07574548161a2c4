//! Which file a name opens, and that every command writes a file whole or not at all.

use crate::harness::{Sandbox, json};

/// These names were taken when the first users named their files. Any name shipped since may be a user's.
const RESERVED_NAMES: usize = 33;

#[test]
fn a_users_file_wins_over_a_game_that_was_shipped_later() {
    let (sandbox, listed) = (Sandbox::new(), json(&["list"]));
    let opens_shipped = |name: &&str| {
        sandbox.write(&format!("{name}.tat"), "# mine");
        sandbox.run(&["rules", name]).stdout != "# mine\n"
    };
    let names = listed.as_array().unwrap().iter().map(|game| game["name"].as_str().unwrap());
    let reserved: Vec<&str> = names.filter(opens_shipped).collect();
    assert_eq!(reserved.len(), RESERVED_NAMES, "{reserved:?}");
    assert!(reserved.contains(&"hex") && !reserved.contains(&"chess"), "{reserved:?}");
}

#[cfg(unix)]
mod writing {
    use std::fs;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use crate::harness::{BINARY, Sandbox};

    const NOBODY: u32 = 65534;

    /// A command that writes more than 1,024 bytes, the file that it writes, and what may be in that before.
    fn writers() -> [(&'static str, &'static str, String); 3] {
        let untidy = format!("GAME \"A\" extends \"hex\"\n{}", "let  a=1\n".repeat(150));
        let saved = "tittat saved game, format 1\ngame: hex\nmoves:\n".to_owned();
        let save = "echo save old.txt | \"$0\" play hex --human all --names \"$(printf '🎲%.0s' $(seq 60)),Bo\" \
                    --set size=19 --moves \"$(for c in a c e g i k m o q s; do seq -f $c%g 19; done)\"";
        [
            ("\"$0\" fmt old.tat", "old.tat", untidy),
            ("\"$0\" show hex --svg old.svg", "old.svg", "<svg/>".to_owned()),
            (save, "old.txt", saved),
        ]
    }

    fn shell(sandbox: &Sandbox, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, BINARY]).current_dir(sandbox.path(".")).env("HOME", sandbox.path("."));
        command
    }

    /// All that it prints.
    fn run(mut command: Command) -> String {
        let output = command.output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// As on a full disk, a write fails once a file has 512 bytes (or 1,024, as some shells count).
    fn run_without_room(sandbox: &Sandbox, script: &str) -> String {
        run(shell(sandbox, &format!("trap '' XFSZ; ulimit -f 1; {script}")))
    }

    fn files_in(sandbox: &Sandbox) -> usize {
        fs::read_dir(sandbox.path(".")).unwrap().count()
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_whole() {
        for (script, name, old) in writers() {
            for has_second_name in [false, true] {
                let sandbox = Sandbox::new();
                sandbox.write(name, &old);
                if has_second_name {
                    fs::hard_link(sandbox.path(name), sandbox.path("second")).unwrap();
                }
                let said = run_without_room(&sandbox, script);
                assert!(said.contains("cannot be written: file too large"), "{script}: {said}");
                assert_eq!((sandbox.read(name), files_in(&sandbox)), (old.clone(), 1 + usize::from(has_second_name)));
            }
        }
    }

    #[test]
    fn a_failed_new_leaves_nothing() {
        let sandbox = Sandbox::new();
        assert!(run_without_room(&sandbox, "\"$0\" new mine --from draughts").contains("cannot be written"));
        assert_eq!(files_in(&sandbox), 0);
    }

    #[test]
    fn hard_links_stay_one_file() {
        for (script, name, old) in writers() {
            let sandbox = Sandbox::new();
            fs::hard_link(sandbox.write(name, &old).path(name), sandbox.path("second")).unwrap();
            run(shell(&sandbox, script));
            assert!(sandbox.read(name) != old && sandbox.read("second") == sandbox.read(name), "{script}");
        }
        let sandbox = Sandbox::new();
        fs::hard_link(sandbox.write("a.tat", "hand      3").path("a.tat"), sandbox.path("second")).unwrap();
        sandbox.run(&["fmt", "a.tat"]);
        assert_eq!(sandbox.read("second"), "hand 3\n");
    }

    #[test]
    fn a_link_to_a_file_that_is_yet_to_be_stays_a_link() {
        for (script, name, _) in &writers()[1..] {
            let sandbox = Sandbox::new();
            fs::create_dir(sandbox.path("shelf")).unwrap();
            symlink("shelf/first", sandbox.path(name)).unwrap();
            symlink("second", sandbox.path("shelf/first")).unwrap();
            run(shell(&sandbox, script));
            assert!(sandbox.path(name).is_symlink() && sandbox.read("shelf/second").len() > 1024, "{script}");
        }
    }

    /// Only root can give a file away, and only another user can be kept out of a folder.
    #[test]
    fn a_file_keeps_its_owner_and_needs_no_room_beside_it() {
        for (script, name, old) in writers() {
            let sandbox = Sandbox::new();
            let owner = || sandbox.path(name).metadata().map(|file| (file.uid(), file.gid())).unwrap();
            sandbox.write(name, &old);
            let is_root = owner().0 == 0;
            if is_root {
                chown(sandbox.path(name), Some(NOBODY), Some(NOBODY)).unwrap();
            }
            let before = owner();
            run(shell(&sandbox, script));
            assert!(sandbox.read(name) != old && owner() == before, "{script}");

            // The folder of the binary may be closed to that other user.
            run(shell(sandbox.write(name, &old), "ln \"$0\" tittat || cp \"$0\" tittat"));
            let set_mode = |mode| fs::set_permissions(sandbox.path("."), PermissionsExt::from_mode(mode)).unwrap();
            set_mode(0o555);
            let mut command = shell(&sandbox, &script.replace("$0", "./tittat"));
            command.uid(before.0).gid(before.1);
            let said = run(command);
            set_mode(0o700);
            assert!(sandbox.read(name) != old, "{script}: {said}");
        }
    }
}
