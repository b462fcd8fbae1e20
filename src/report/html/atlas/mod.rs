pub fn render(_: &crate::atlas::Atlas, _: &crate::atlas::graph::Graph) -> String {
    String::new()
}
