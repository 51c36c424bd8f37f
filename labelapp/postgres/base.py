from typing import Any

from django.db.backends.postgresql import base
from psycopg import IsolationLevel

from labelapp.postgres.watched import WatchedConnection

# Both ends send TCP probes, and give up on a peer that has acknowledged nothing for 30 seconds.
_CLIENT = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 4, "tcp_user_timeout": 30_000}
_SERVER = {
    "tcp_keepalives_idle": "10s",
    "tcp_keepalives_interval": "5s",
    "tcp_keepalives_count": "4",
    "tcp_user_timeout": "30s",
}
# A live connection pings, so the idle time-outs end only a session whose process is frozen or cut off.
# Jobs and commands wait their turn for a lock, however long that takes.
FOR_WORK = {
    "application_name": "labelapp",
    "idle_in_transaction_session_timeout": "45s",
    "idle_session_timeout": "45s",
    "lock_timeout": "0",
}
# A request that waits keeps a web thread from everyone else.
FOR_REQUESTS = FOR_WORK | {
    "application_name": "labelapp web",
    "idle_in_transaction_session_timeout": "20s",
    "lock_timeout": "10s",
}


class DatabaseWrapper(base.DatabaseWrapper):
    # Set before connecting.
    session = FOR_WORK

    def get_new_connection(self, conn_params: dict[str, Any]) -> WatchedConnection:
        self.isolation_level = IsolationLevel.READ_COMMITTED
        return WatchedConnection.open(_CLIENT | conn_params, _SERVER | self.session)
