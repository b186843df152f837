"""The one exception that users are meant to see."""


class AlethicError(Exception):
    """`code` is stable, for programs; `message` names the cause and the fix, for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    @classmethod
    def from_os_error(cls, error: OSError) -> "AlethicError":
        where = f"{error.filename}: " if error.filename else ""
        return cls(
            "file_error",
            f"{where}{error.strerror or error}. Check the path, its permissions and the free space on that "
            "disk, then repeat the command; finished work is kept.",
        )
