//! Random calls and numbered output, while the server is killed and upgraded again and again.

use std::cell::Cell;
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use herdr_sdk::{Result, v1 as pb};
use herdr_tests::{Session, eventually};

use crate::support::*;

const COUNTER: &str =
    r#"i=0; while :; do printf 'n%d.\n' $((i += 1)); [ $((i % 40)) = 0 ] && sleep 0.2; done"#;

/// What the answered calls have promised.
#[derive(Default)]
struct Promises {
    /// The label of each workspace, tab and pane that must exist, if that is certain.
    open: BTreeMap<String, Option<String>>,
    closed: HashSet<String>,
    given: HashSet<String>,
    answered: usize,
}

impl Promises {
    fn add(&mut self, id: String, label: Option<String>) {
        assert!(self.given.insert(id.clone()), "{id} was given twice");
        self.open.insert(id, label);
    }

    fn pick(&self, random: &mut Rng, kind: fn(&str) -> bool) -> Option<String> {
        random.choice(self.open.keys().filter(|id| kind(id)).collect::<Vec<_>>()).cloned()
    }

    /// A promise is withdrawn before the call that would change it, and made again by the answer.
    async fn call(&mut self, session: &Session, random: &mut Rng) -> Result<()> {
        let label = format!("label {}", random.u64(..));
        let (is_workspace, is_pane) = (|id: &str| !id.contains(':'), |id: &str| id.contains(":p"));
        let target = self.pick(random, is_workspace).zip(self.pick(random, is_pane));
        match (if self.open.len() > 30 { 0 } else { random.u8(..6) }, target) {
            (0, Some((id, _))) => {
                self.open.retain(|other, _| other.split(':').next() != Some(&id));
                close(session, &id).await?;
                self.closed.insert(id);
            }
            (1, Some((id, _))) => {
                self.open.insert(id.clone(), None);
                let request = pb::RenameWorkspaceRequest { workspace_id: id.clone(), label: label.clone() };
                session.workspaces().rename_workspace(request).await?;
                self.open.insert(id, Some(label));
            }
            (2, Some((_, id))) => {
                self.open.insert(id.clone(), None);
                let request = pb::RenamePaneRequest { pane_id: id.clone(), label: Some(label.clone()) };
                session.panes().rename_pane(request).await?;
                self.open.insert(id, Some(label));
            }
            (3, Some((_, id))) => self.add(split(session, &id, &[]).await?.pane_id, None),
            (4, Some((id, _))) => {
                let request = pb::CreateTabRequest {
                    workspace_id: Some(id),
                    label: Some(label.clone()),
                    ..Default::default()
                };
                let pane = session.tabs().create_tab(request).await?.into_inner().root_pane.unwrap();
                self.add(pane.tab_id, Some(label));
                self.add(pane.pane_id, None);
            }
            _ => {
                let pane = workspace(session, &label).await?;
                self.add(pane.workspace_id, Some(label));
                self.add(pane.pane_id, None);
            }
        }
        self.answered += 1;
        Ok(())
    }

    async fn check(&self, session: &Session) {
        let pb::Snapshot { workspaces, tabs, panes, .. } = session.snapshot().await;
        let mut found: BTreeMap<_, _> =
            workspaces.into_iter().map(|it| (it.workspace_id, Some(it.label))).collect();
        found.extend(tabs.into_iter().map(|it| (it.tab_id, Some(it.label))));
        found.extend(panes.into_iter().map(|it| (it.pane_id, it.label)));
        for (id, label) in &self.open {
            let now = found.get(id).unwrap_or_else(|| panic!("{id} was lost"));
            assert!(label.is_none() || label == now, "{id} is called {now:?}, not {label:?}");
        }
        assert_eq!(self.closed.iter().find(|id| found.contains_key(*id)), None, "a closed workspace is back");
    }
}

async fn disturb(session: &Session, promises: &mut Promises, random: &mut Rng, upgrade: bool) {
    let (delay, over) = (Duration::from_millis(random.u64(..30)), Cell::new(false));
    let disturbance = async {
        tokio::time::sleep(delay).await;
        if upgrade {
            hand_over(session, Default::default()).await.unwrap()
        } else {
            session.crash().await
        }
        over.set(true);
    };
    let calls = async {
        while !over.get() {
            if let Err(error) = promises.call(session, random).await {
                assert!(["server_unavailable", "server_restarting"].contains(&&*error.code), "{error:?}");
            }
            tokio::time::sleep(Duration::from_millis(random.u64(..8))).await;
        }
    };
    tokio::join!(disturbance, calls);
    promises.check(session).await;
}

/// A number that this server has read from the pane itself, so that it lies past any gap of a crash.
async fn fresh_number(session: &Session, pane: &str) -> u64 {
    let newest = async || numbers(&session.read(pane).await).last().copied();
    let restored = newest().await;
    eventually("new output", async || newest().await.filter(|&number| Some(number) != restored)).await
}

async fn chaos(panes: usize, disturbances: usize) {
    let seed = std::env::var("HERDR_CHAOS_SEED").map_or(8, |seed| seed.parse().unwrap());
    let (mut random, mut promises) = (Rng::with_seed(seed), Promises::default());
    let mut session = Session::start().await;
    session.script("count", COUNTER);
    let mut counters = Vec::new();
    for _ in 0..panes {
        let pane = session.shell().await;
        session.run(&pane, "exec count").await;
        counters.push((shell_pid(&session, &pane).await, pane));
    }

    let mut left = disturbances;
    while left > 0 {
        let [kills, upgrades] = [(); 2].map(|()| {
            let count = random.usize(1..=5).min(left);
            left -= count;
            count
        });
        for _ in 0..kills {
            disturb(&session, &mut promises, &mut random, false).await;
        }
        let all_fresh =
            || futures_util::future::join_all(counters.iter().map(|(_, pane)| fresh_number(&session, pane)));
        let starts = all_fresh().await;
        for _ in 0..upgrades {
            disturb(&session, &mut promises, &mut random, true).await;
        }
        all_fresh().await;
        for ((pid, pane), start) in counters.iter().zip(starts) {
            assert_eq!(shell_pid(&session, pane).await, *pid);
            let numbers = numbers(&session.read(pane).await);
            assert_consecutive(&numbers[numbers.iter().position(|&number| number == start).unwrap()..]);
        }
    }

    session.kill().await;
    session.launch().await;
    promises.check(&session).await;
    assert!(promises.answered >= disturbances);
    println!(
        "seed {seed}: {} calls were answered across {disturbances} kills and upgrades",
        promises.answered
    );
}

#[tokio::test]
async fn a_few_kills_and_upgrades_lose_nothing() {
    chaos(3, 10).await;
}

#[tokio::test]
#[ignore = "needs a minute"]
async fn a_hundred_kills_and_upgrades_lose_nothing() {
    chaos(20, 100).await;
}
