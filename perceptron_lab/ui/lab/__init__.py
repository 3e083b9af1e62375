"""The lab page: any data, any learner."""
