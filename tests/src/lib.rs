//! End-to-end tests, the mock model and the benchmark.

pub mod mock_model;
pub mod real_agents;
