from hypothesis import HealthCheck, settings

from support import examples

settings.register_profile(
    "ours",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=examples(50),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ours")
