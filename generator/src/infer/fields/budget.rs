//! Finds the depth from which a thing's objects must be JSON, so that it has few enough attributes.

pub const DEEPEST: usize = 16;

/// How many fields there are, by the least limit under which they exist.
pub type Counts = [usize; DEEPEST + 1];

pub struct Budget {
    most: usize,
    pub counts: Counts,
    /// The depth from which objects are JSON. It falls as fields are counted.
    pub limit: usize,
}

impl Budget {
    pub fn new(most: usize, limit: usize) -> Self {
        let counts = Counts::default();
        Self {
            most,
            counts,
            limit,
        }
    }

    pub fn add(&mut self, level: usize, count: usize) {
        self.counts[level] += count;
        while self.limit > 0 && self.counts[..=self.limit].iter().sum::<usize>() > self.most {
            self.limit -= 1;
        }
    }
}
