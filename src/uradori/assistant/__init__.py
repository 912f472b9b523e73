"""The assistant: a conversation with tools, plans, specialists, skills and memory."""
