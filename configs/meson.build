# Built into the library, in the order of `swingup list`. One a line.
shipped_configs = [
]
