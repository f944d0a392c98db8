"""A classroom on one Linux server. As root: jupyterhub -f jupyterhub_config.py"""

c = get_config()  # noqa: F821  (JupyterHub provides it)

# Learners log in with their accounts on this server, if these are in the group "coolant".
c.PAMAuthenticator.allowed_groups = {"coolant"}

# Logins carry passwords, so listen on this machine only, behind an HTTPS proxy.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# As each learner: copy or upgrade the course in their home, then open it where they stopped.
c.Spawner.cmd = ["coolant", "hub"]

# Coolant limits its own training. This also holds the learners' own NumPy code to one thread.
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

# A whole class logs in within the same minute.
c.Spawner.http_timeout = 180
