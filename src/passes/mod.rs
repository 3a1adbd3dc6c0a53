//! A pass over the rows as a request and a mergeable summary.
