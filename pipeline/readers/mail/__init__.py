"""Email, mailboxes and web archives, and the plain text that they hold."""
