//! Gives up references until none leads in a circle, which Terraform would refuse.

pub struct Edge {
    pub to: usize,
    /// The object cannot be created without it, so another edge of a circle gives way first.
    pub is_firm: bool,
    pub is_cut: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    New,
    /// On the path that is being followed, at this depth.
    Open(usize),
    Done,
}

/// `edges` has those that leave each node. The search has no recursion, since a chain may be long.
pub fn cut(edges: &mut [Vec<Edge>]) {
    let mut marks = vec![Mark::New; edges.len()];
    // For each node, the first of its edges that may still lead into a circle.
    let mut next = vec![0; edges.len()];
    for start in 0..edges.len() {
        let mut path = vec![start];
        while let Some(&node) = path.last() {
            let Some(edge) = edges[node].get(next[node]) else {
                marks[node] = Mark::Done;
                path.pop();
                continue;
            };
            marks[node] = Mark::Open(path.len() - 1);
            match marks[edge.to] {
                _ if edge.is_cut => next[node] += 1,
                Mark::Done => next[node] += 1,
                Mark::New => path.push(edge.to),
                Mark::Open(first) => {
                    let is_weak = |depth: &usize| !edges[path[*depth]][next[path[*depth]]].is_firm;
                    let depth = (first..path.len()).rfind(is_weak).unwrap_or(path.len() - 1);
                    edges[path[depth]][next[path[depth]]].is_cut = true;
                    path.drain(depth + 1..)
                        .for_each(|left| marks[left] = Mark::New);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_circle_is_left_and_only_weak_edges_are_cut_where_that_is_enough() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let size = random.usize(1..12);
            let mut rank: Vec<_> = (0..size).collect();
            random.shuffle(&mut rank);
            let mut edges: Vec<Vec<Edge>> = (0..size).map(|_| Vec::new()).collect();
            for _ in 0..random.usize(..3 * size) {
                let (from, to) = (random.usize(..size), random.usize(..size));
                let is_firm = rank[to] < rank[from] && random.bool();
                edges[from].push(Edge {
                    to,
                    is_firm,
                    is_cut: false,
                });
            }
            cut(&mut edges);
            assert!(
                !edges
                    .iter()
                    .flatten()
                    .any(|edge| edge.is_cut && edge.is_firm)
            );
            let mut made = vec![false; size];
            for node in (0..size).cycle().take(size * size) {
                made[node] = edges[node].iter().all(|edge| edge.is_cut || made[edge.to]);
            }
            assert!(made.iter().all(|is_made| *is_made));
        }
    }
}
