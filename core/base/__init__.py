"""What every other part needs: errors, notices, progress, threads and child processes."""
