"""The colonists: their needs, work, queues, memories, crews and daily reports."""
