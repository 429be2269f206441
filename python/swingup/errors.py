"""What swingup raises and warns of. The messages are the command's."""


class Error(Exception):
    """The system refused something, a stored file is damaged, or an environment failed."""


class ConfigError(Error, ValueError):
    """A config, a setting or an argument is wrong."""


class Notice(UserWarning):
    """Something was put right on the way, or a config says something to no effect."""
