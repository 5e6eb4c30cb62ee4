use super::*;

#[test]
fn every_parser_is_consistent() {
    Node::ROOT.parser().debug_assert();
}
