//! What is stored, on SQLite and on PostgreSQL.

use std::fs;
use std::path::Path;
use std::time::Duration;

use ravelin_client::Lost;
use ravelin_client::join::Identity;
use ravelin_server::store::{Database, Date, Figures, Penalty, Sanction, Store, Subject, Visit};
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::{Passes, Refusal};
use tempfile::tempdir;

use crate::postgres::Postgres;
use crate::rig::{Server, host, until};
use crate::{complaint, server};

const ANN: PlayerId = PlayerId(1 << 127);
const BOB: PlayerId = PlayerId(2);

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// Gives a rule two servers' stores on one database.
fn on_both(rule: impl AsyncFn(Store, Store)) {
    let (folder, postgres) = (tempdir().unwrap(), Postgres::start());
    let file = Database::in_folder(&folder.path().join("d\u{e9}j\u{e0} 100%20 #vu"));
    for database in [file, Database::at(&postgres.url()).unwrap()] {
        let open = async || Store::open(database.clone(), folder.path()).await.unwrap();
        block_on(async { rule(open().await, open().await).await });
    }
}

fn after(visit: &Visit, revision: u64, experience: u64) -> Visit {
    Visit { revision, figures: Figures { experience, ..Figures::default() }, ..visit.clone() }
}

fn sql(database: &Database, statement: &'static str) {
    block_on(async {
        sqlx::query(statement).execute(&mut database.connect().await.unwrap()).await.unwrap()
    });
}

#[test]
fn a_reward_counts_once_however_often_and_late_it_is_written() {
    on_both(async |here, there| {
        let (visits, mut random) =
            ([(); 70].map(|()| Visit::begin(ANN)), fastrand::Rng::with_seed(1));
        let steps = visits.iter().flat_map(|visit| (1..=3).map(|it| after(visit, it, it * 10)));
        let mut writes: Vec<Visit> = steps.clone().chain(steps).collect();
        random.shuffle(&mut writes);

        for (batch, store) in writes.chunks(50).zip([&here, &there].into_iter().cycle()) {
            store.keep(batch.to_vec());
            store.sync().await;
        }

        let profile = here.enrol(ANN, "Ann").await.unwrap();
        assert_eq!((profile.visits, profile.figures.experience), (70, 70 * 30));
        assert_eq!((here.health(), there.health()), ((true, 0), (true, 0)));
    });
}

#[test]
fn a_name_belongs_to_whoever_had_it_first_on_any_server() {
    on_both(async |here, there| {
        let name = async |store: &Store, id, wanted| store.enrol(id, wanted).await.unwrap().name;

        assert_eq!(name(&here, ANN, "Ann").await, "Ann");
        assert_eq!(name(&there, BOB, "\u{410}NN").await, "\u{410}NN~0000");
        assert_eq!(name(&there, BOB, "'); DROP TABLE x;--").await, "'); DROP TABLE x;--");
        assert_eq!(name(&here, BOB, "ann").await, "'); DROP TABLE x;--");
        assert_eq!(name(&there, ANN, "Zo\u{eb}").await, "Zo\u{eb}");
        assert_eq!(name(&here, BOB, "ann").await, "ann");
        assert_eq!(here.find("zoe\u{308}").await.unwrap().unwrap().id, ANN);
    });
}

#[test]
fn a_ban_reaches_every_server_and_ends_when_it_is_due_or_lifted() {
    on_both(async |here, there| {
        let (now, hour) = (Date::now(), Duration::from_secs(3600));
        let ban = |subject: Subject, issued, ends| Sanction {
            penalty: Penalty::Ban,
            subject,
            name: "".into(),
            reason: "".into(),
            issued,
            ends,
        };
        let bans = |store: &Store, id, address: &str, when| {
            store
                .sanctions(|it| it.on(Penalty::Ban, (id, address.parse().unwrap()), when).is_some())
        };
        // From a server whose clock is ahead.
        here.impose(ban(Subject::Player(ANN), now.after(hour), Date::NEVER));
        here.impose(ban("10.1.0.0/16".parse().unwrap(), now, now.after(hour)));
        here.sync().await;
        there.sync().await;

        assert!(bans(&there, ANN, "::1", now) && bans(&there, BOB, "10.1.2.3", now));
        assert!(
            !bans(&there, BOB, "10.2.2.3", now) && !bans(&there, BOB, "10.1.2.3", now.after(hour))
        );

        there.impose(ban(Subject::Player(ANN), now, Date(0)));
        there.sync().await;
        here.sync().await;
        assert!(!bans(&here, ANN, "::1", now));
    });
}

#[test]
fn experience_and_bans_outlast_a_restart_and_a_crash() {
    let (data, [ann, bob]) = (tempdir().unwrap(), [(); 2].map(|()| Identity::random()));
    let mut server = Server::start(&mut host(data.path()));
    let players = [server.join(ann, "Ann").unwrap(), server.join(bob, "Bob").unwrap()];
    let earned = server.reward("Ann");
    server.command("ban Bob --for 2h rude");
    server.quit();
    drop(players);

    let mut server = Server::start(&mut host(data.path()));
    let player = server.join(ann, "Ann").unwrap();
    assert!(earned > 0 && player.experience() == earned);
    assert_eq!(server.reward("Ann"), earned * 2);
    let stored = || {
        block_on(async {
            let store = Store::open(Database::in_folder(data.path()), data.path()).await.unwrap();
            store.find("Ann").await.unwrap().unwrap().figures
        })
    };
    until(|| (stored().kills == 2).then_some(()));
    drop(server);

    let server = Server::start(&mut host(data.path()));
    assert_eq!(server.join(ann, "Ann").unwrap().experience(), earned * 2);
    let refusal = server.join(bob, "Robert").err().unwrap();
    assert!(
        refusal.to_string().ends_with("banned from the server for 2 more hours (rude)"),
        "{refusal}"
    );
}

#[test]
fn a_fleet_shares_profiles_and_bans_and_rides_out_its_database() {
    let (postgres, [one, two], ann) =
        (Postgres::start(), [(); 2].map(|()| tempdir().unwrap()), Identity::random());
    let key = one.path().join("fleet.key");
    assert!(server().arg("key").arg(&key).output().unwrap().status.success());
    let start = |data: &Path| {
        Server::start(host(data).env("RAVELIN_DATABASE", postgres.url()).env("RAVELIN_KEY", &key))
    };
    let (mut here, mut there) = (start(one.path()), start(two.path()));
    let player = here.join(ann, "Ann").unwrap();

    postgres.halt();
    let earned = here.reward("Ann");
    here.logged("Cannot save to PostgreSQL");
    here.quit();
    drop(player);
    let mut here = start(one.path());
    here.join(Identity::random(), "Bob").unwrap().hears("cannot reach its records");
    postgres.resume();
    here.logged("is back, and has caught up");
    until(|| (there.metric("ravelin_store_up") == Some(1.0)).then_some(()));

    let player = there.join(ann, "Ann").unwrap();
    assert_eq!(player.experience(), earned);
    here.command("ban Ann");
    assert!(matches!(player.fate(), Lost::Dismissed(Farewell::Banned(_))));
    there.quit();
    assert!(!there.log.contains("p%40ss") && !there.log.contains(Postgres::PASSWORD));
}

#[test]
fn writes_that_fail_are_reported_and_catch_up() {
    let (data, ann) = (tempdir().unwrap(), Identity::random());
    let (mut server, database) =
        (Server::start(&mut host(data.path())), Database::in_folder(data.path()));
    sql(
        &database,
        "CREATE TRIGGER full BEFORE INSERT ON visits BEGIN SELECT RAISE(FAIL, 'no room'); END",
    );
    let _player = server.join(ann, "Ann").unwrap();
    let earned = server.reward("Ann");
    assert!(server.logged("Cannot save to").contains("no room"));

    sql(&database, "DROP TRIGGER full");
    server.logged("has caught up");
    drop(server);

    assert_eq!(
        Server::start(&mut host(data.path())).join(ann, "Ann").unwrap().experience(),
        earned
    );
}

#[test]
fn a_backup_of_a_running_server_runs_as_that_server_on_either_database() {
    let (folder, postgres, ann) = (tempdir().unwrap(), Postgres::start(), Identity::random());
    let [data, first, second, moved] =
        ["data", "first", "second", "moved"].map(|it| folder.path().join(it));
    let mut running = Server::start(&mut host(&data));
    let _player = running.join(ann, "Ann").unwrap();
    let earned = running.reward("Ann");
    running.command(&format!("backup \"{}\"", first.display()));
    let run = |verb, path: &Path, data: &Path, url: &str| {
        server()
            .arg(verb)
            .arg(path)
            .arg("--data")
            .arg(data)
            .env("RAVELIN_DATABASE", url)
            .output()
            .unwrap()
    };

    assert!(complaint(run("backup", &first, &data, "")).contains("is there already"));
    assert!(run("restore", &first, &moved, &postgres.url()).status.success());
    assert!(
        complaint(run("backup", &second, &moved, "")).contains("If the server has a --database")
    );
    fs::write(moved.join("server.toml"), format!("database = '{}'", postgres.url())).unwrap();
    assert!(run("backup", &second, &moved, &postgres.url()).status.success());

    postgres.halt();
    let mut copy = Server::start(&mut host(&second));
    assert_eq!(copy.logged("key is "), running.logged("key is "));
    assert_eq!(copy.join(ann, "Ann").unwrap().experience(), earned);
}

#[test]
fn a_damaged_or_newer_database_is_reported_and_kept() {
    let [damaged, newer] = [(); 2].map(|()| tempdir().unwrap());
    fs::write(damaged.path().join(Database::FILE), "not a database, but long enough to be read")
        .unwrap();
    sql(&Database::in_folder(newer.path()), "UPDATE _sqlx_migrations SET version = 999");

    assert!(complaint(host(damaged.path()).output().unwrap()).contains("it is damaged"));
    assert!(complaint(host(newer.path()).output().unwrap()).contains("newer Ravelin"));
    assert!(fs::read(damaged.path().join(Database::FILE)).unwrap().starts_with(b"not a"));
}

#[test]
fn a_lost_key_is_pointed_out() {
    let data = tempdir().unwrap();
    Server::start(&mut host(data.path())).quit();
    fs::remove_file(data.path().join("server.key")).unwrap();

    assert!(Server::start(&mut host(data.path())).log.contains("belong to another server key"));
}

#[test]
fn a_database_that_hangs_does_not_make_a_crash_lose_more() {
    let (data, postgres, ann) = (tempdir().unwrap(), Postgres::start(), Identity::random());
    let start = || Server::start(host(data.path()).env("RAVELIN_DATABASE", postgres.url()));
    let mut server = start();
    let _player = server.join(ann, "Ann").unwrap();
    let is_set_aside = |entry: fs::DirEntry| {
        // A draft has no extension, and does not count.
        entry.path().extension().is_some_and(|it| it == "json")
            && fs::read_to_string(entry.path()).is_ok_and(|it| it.contains("\"kills\":1"))
    };

    let earned = block_on(async {
        let mut jam = Database::at(&postgres.url()).unwrap().connect().await.unwrap();
        sqlx::raw_sql("BEGIN; LOCK TABLE visits").execute(&mut jam).await.unwrap();
        let earned = server.reward("Ann");
        until(|| fs::read_dir(&data).unwrap().flatten().any(is_set_aside).then_some(()));
        drop(server);
        earned
    });

    assert_eq!(start().join(ann, "Ann").unwrap().experience(), earned);
}

#[test]
fn a_load_test_passes_the_password_and_leaves_no_trace() {
    let (data, bot) = (tempdir().unwrap(), Identity::random());
    let mut server = Server::start(
        host(data.path()).env("RAVELIN_PASSWORD", "a").env("RAVELIN_LOAD_TEST_KEY", "b"),
    );
    let passes = |key: &str| Passes { load_test_key: key.into(), ..Passes::default() };

    assert_eq!(server.join_with(bot, "bot", passes("a")).err(), Some(Refusal::WrongLoadTestKey));
    let _player = server.join_with(bot, "bot", passes("b")).unwrap();
    let listed = server.command("players").remove(0);
    assert!(server.reward(listed["name"].as_str().unwrap()) > 0);

    assert!(server.command(&format!("profile {}", listed["id"])).is_empty());
    server.logged("nobody on record is named");
}
