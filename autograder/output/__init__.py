"""What leaves the course for people to read: feedback, reports and exports."""
