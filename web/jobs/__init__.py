"""The durable queue of parse jobs that every front end shares."""
