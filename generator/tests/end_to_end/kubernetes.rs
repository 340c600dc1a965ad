use crate::support::life::{Case, Life};

#[test]
fn three_kinds_live_a_whole_life_over_tls() {
    let cases = [
        Case {
            address: "kubernetes_config_map.site",
            path: "/api/v1/namespaces/default/configmaps/site",
            import_id: "default/site",
            created: ("/data/greeting", r#""hello""#),
            update: Some(("hello", "goodbye", ("/data/greeting", r#""goodbye""#))),
            removal: Some((r#"labels = { tier = "web" }"#, ("/metadata/labels", "null"))),
            drift: Some(("PATCH", r#"{"data": {"greeting": "x"}}"#)),
            ..Case::default()
        },
        Case {
            address: "kubernetes_secret.database",
            path: "/api/v1/namespaces/default/secrets/database",
            import_id: "default/database",
            created: ("/data/password", r#""Zmlyc3Q=""#),
            update: Some(("first", "second", ("/data/password", r#""c2Vjb25k""#))),
            removal: Some((
                r#"annotations = { owner = "web" }"#,
                ("/metadata/annotations", "null"),
            )),
            drift: Some(("PATCH", r#"{"data": {"password": "eA=="}}"#)),
            ..Case::default()
        },
        Case {
            address: "kubernetes_resource_quota.small",
            path: "/api/v1/namespaces/default/resourcequotas/small",
            import_id: "default/small",
            created: ("/spec/hard", r#"{"cpu":"500m","memory":"1Gi","pods":"10"}"#),
            update: Some(("1024Mi", "2048Mi", ("/spec/hard/memory", r#""2Gi""#))),
            removal: Some((r#"pods   = "10""#, ("/spec/hard/pods", "null"))),
            drift: Some(("PATCH", r#"{"spec": {"hard": {"memory": "3Gi"}}}"#)),
            ..Case::default()
        },
    ];
    let mut life = Life::start("kubernetes");
    life.live(&cases, |generated| generated);
    life.run.apply();
    life.edit(r#""0.5""#, r#""500m""#).assert_settled();
}
