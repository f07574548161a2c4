use super::*;
use crate::engine::game::Game;
use crate::model::rng::Rng;
use crate::search::{Budget, Meter};

/// Some of its edges lead nowhere, or to a node that is not expanded.
fn random_graph(rng: &mut Rng) -> Graph {
    let (mut graph, nodes) = (Graph::default(), 1 + rng.below(12));
    for _ in 0..nodes {
        for _ in 0..rng.below(4) {
            graph.targets.push(if rng.below(9) == 0 { NOWHERE } else { rng.below(nodes + 1) as Node });
        }
        graph.close_node();
    }
    graph
}

#[test]
fn components_and_routes_and_arrivals_agree() {
    let (mut rng, meter) = (Rng::new(1), Meter::new(&Budget::default()));
    for graph in std::iter::repeat_with(|| random_graph(&mut rng)).take(200) {
        let (components, arrivals) = (graph.components(&meter).unwrap(), graph.arrivals(|_| true, &meter).unwrap());
        let route = |from, to| graph.route((from, to), usize::MAX, |_| true, &meter);
        for (a, b) in (0..graph.expanded()).flat_map(|a| (0..graph.expanded()).map(move |b| (a, b))) {
            let (of_a, of_b) = (components[a as usize], components[b as usize]);
            assert_eq!(of_a == of_b, a == b || route(a, b).is_some() && route(b, a).is_some());
            assert_eq!(arrivals.at(b).any(|source| *source == a), graph.move_between(a, b).is_some());
            if let Some(nodes) = route(a, b) {
                assert!(of_a >= of_b && nodes.windows(2).all(|pair| graph.move_between(pair[0], pair[1]).is_some()));
            }
        }
    }
}

#[test]
fn arrivals_keep_edges_between_nodes_that_lie_far_apart() {
    let (mut rng, nodes, mut inbound) = (Rng::new(2), 3_000_000, Inbound::default());
    // Crowds of edges that fill several blocks, and lone ones whose sources are too far apart for one word.
    let mut node = |crowded: bool| rng.below(if crowded { 40_000 } else { nodes }) as Node;
    let mut edges: Vec<_> = (0..20_000).map(|at| (node(at % 2 == 0), node(at % 50 > 0))).collect();
    edges.sort_unstable();
    edges.iter().for_each(|(source, target)| inbound.push(*source, *target).unwrap());
    let parents = inbound.parents(nodes);
    let arrivals = inbound.sorted(nodes, &Meter::new(&Budget::default())).unwrap();
    let kept = (0..nodes as Node).flat_map(|target| arrivals.at(target).map(move |source| (*source, target)));
    edges.sort_by_key(|(_, target)| *target);
    assert_eq!(kept.collect::<Vec<_>>(), edges);
    edges.dedup_by_key(|(_, target)| *target);
    assert!(edges.iter().all(|(source, target)| *target == 0 || parents.0[*target as usize] == *source));
}

#[test]
fn a_table_numbers_each_position_once_and_the_way_back_is_a_shortest() {
    let game = Game::shipped("two-part", &[]);
    let (mut machine, mut graph) = (game.machine(), Graph::default());
    machine.start().unwrap();
    let mut table = PositionTable::new(&[&game], machine.position()).unwrap();
    let (mut position, mut moves) = (table.blank(), Vec::new());
    while (graph.expanded() as usize) < table.len() {
        table.read(graph.expanded() as usize, &mut position);
        machine.load(&position).unwrap();
        machine.moves(&mut moves);
        for chosen in moves.drain(..) {
            machine.play_from(&position, chosen).unwrap();
            graph.targets.push(table.insert(machine.position(), usize::MAX).unwrap().0);
        }
        graph.close_node();
    }
    assert_eq!(table.len(), 5390);
    let shortest = graph.route((0, 5389), usize::MAX, |_| true, &Meter::new(&Budget::default())).unwrap();
    assert_eq!(graph.parents().path_to(5389), shortest);
}
