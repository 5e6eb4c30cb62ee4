//! End-to-end tests, the mock model and the benchmark.
