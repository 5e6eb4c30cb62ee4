name: herdr-agent-state
version: "1.0"
description: Tells Herdr which session a pane is in, so that it can be resumed
