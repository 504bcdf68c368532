"""The local web app: forms made from the jobs, and a worker process that runs them. It has no statistics of its own."""
