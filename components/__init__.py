"""What people see: pages, figures, the report and the commands."""
