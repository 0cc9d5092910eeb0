"""`pagelift engine`: the engine alone, behind OpenAI's protocol."""
