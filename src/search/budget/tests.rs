use super::*;

fn nodes(nodes: u64) -> Budget {
    Budget { nodes: Some(nodes), ..Budget::default() }
}

#[test]
fn a_limit_on_nodes_is_met_exactly_whatever_the_stride() {
    for most in [0, 1, 255, 256, 10_001] {
        let meter = Meter::new(&nodes(most));
        while !meter.is_spent() {
            meter.add_work(WORK_PER_NODE / 4);
        }
        assert_eq!((meter.work_spent(), meter.spend(0)), (most * WORK_PER_NODE, Err(Shortfall::Work)));
    }
}

#[test]
fn forks_draw_on_one_budget() {
    let meter = Meter::new(&nodes(100));
    assert_eq!(meter.spend(30), Ok(()));
    assert_eq!(meter.fork().spend(40), Ok(()));
    assert_eq!((meter.rest().nodes, meter.share(0.5).nodes), (Some(30), Some(15)));
    assert_eq!(meter.spend(30), Err(Shortfall::Work));
}

#[test]
fn the_stop_flag_is_seen_within_a_stride() {
    let meter = Meter::new(&Budget::default());
    (0..10_000).for_each(|_| meter.spend(1).unwrap());
    meter.budget.stop.store(true, Relaxed);
    assert_eq!((0..LONGEST_STRIDE).try_for_each(|_| meter.spend(1)), Err(Shortfall::Interrupted));
}
