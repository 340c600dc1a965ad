use std::process::Command;

use crate::support::life::Life;

#[test]
fn terraform_populates_a_table() {
    let mut life = Life::start("postgres");
    let environment: std::collections::HashMap<_, _> =
        life.server.environment.iter().cloned().collect();
    let sql = |query: &str| {
        xtask::servers::output(Command::new(&environment["PSQL"]).args([
            &environment["DATABASE_URL"],
            "-XAtc",
            query,
        ]))
        .unwrap()
    };
    let desk =
        || sql("SELECT name, email, note, balance, tags FROM contacts WHERE email LIKE 'desk@%'");

    life.edit("", "").settle();
    assert_eq!(sql("SELECT count(*) FROM contacts"), "3\n");
    let created = "The \"front\" desk's phone|desk@example.com|'); DROP TABLE contacts; --|12345678901234567.89|{it's,\"a,b\",\"{c}\"}\n";
    assert_eq!(desk(), created);

    sql("UPDATE contacts SET balance = 0; DELETE FROM contacts WHERE email LIKE 'north@%'");
    life.run.assert_plans(&["1 to add, 1 to change"]);
    life.run.settle();
    assert_eq!(desk(), created);

    life.edit("note    =", "# note =").settle();
    assert_eq!(sql("SELECT count(note) FROM contacts"), "0\n");
    life.run.destroy();
    assert_eq!(sql("SELECT count(*) FROM contacts"), "0\n");
}
