"""What is kept on disk: saves, their snapshots, the saves folder, and opening a source."""
