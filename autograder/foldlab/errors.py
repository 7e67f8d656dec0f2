"""The one exception that users are meant to read."""


class FoldlabError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """Have IPython show the message alone, without a traceback through the kit."""
        return [str(self)]
