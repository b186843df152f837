"""What people read: progress lines, results and listings."""
