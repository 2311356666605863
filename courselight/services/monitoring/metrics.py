"""The whole installation's figures in Prometheus's format. No label names a course or a person."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.jobs.leases import ready_jobs
from courselight.services.monitoring.pulses import readiness
from courselight.services.monitoring.traffic import LIMITS
from courselight.services.site import Site
from courselight.services.sync.staleness import is_stale
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job, JobPause
from courselight.store.tables.monitoring import RequestCount


def exposition(site: Site) -> bytes:
    return generate_latest(_Figures(site))


@dataclass
class _Figures(Collector):
    site: Site

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("courselight_part_up", "1 if the part is alive", labels=["part"])
        for part, is_up in readiness(self.site.database, self.site.now()).items():
            up.add_metric([part], is_up)
        yield up
        with self.site.database.read() as session:
            stale = session.scalar(select(func.count(Course.id)).where(is_stale(self.site)))
            yield GaugeMetricFamily("courselight_stale_courses", "Courses whose sync lags", stale)
            yield from _jobs(self.site, session)
            yield from _requests(session)


def _jobs(site: Site, session: Session) -> Iterator[Metric]:
    now = site.now()
    jobs = GaugeMetricFamily("courselight_jobs", "Jobs in the list", labels=["kind", "state"])
    counts = select(Job.kind, Job.state, func.count()).group_by(Job.kind, Job.state)
    for kind, state, count in session.execute(counts):
        jobs.add_metric([kind, state], count)
    yield jobs

    waits = GaugeMetricFamily(
        "courselight_job_wait_seconds", "The longest wait for a free worker", labels=["kind"]
    )
    first_due = ready_jobs(now).with_only_columns(Job.kind, func.min(Job.run_after))
    for kind, due in session.execute(first_due.order_by(None).group_by(Job.kind)):
        waits.add_metric([kind], (now - due).total_seconds())
    yield waits

    paused = GaugeMetricFamily(
        "courselight_paused", "1 while a failing LMS is left alone", labels=["platform", "kind"]
    )
    for pause in session.scalars(select(JobPause).where(JobPause.until > now)):
        paused.add_metric([str(pause.platform_id), pause.kind], 1)
    yield paused


def _requests(session: Session) -> Iterator[Metric]:
    by_status: Counter[tuple[str, int]] = Counter()
    by_bucket: Counter[tuple[str, int]] = Counter()
    microseconds: Counter[str] = Counter()
    for row in session.scalars(select(RequestCount)):
        by_status[row.endpoint, row.status] += row.requests
        by_bucket[row.endpoint, row.bucket] += row.requests
        microseconds[row.endpoint] += row.microseconds

    requests = CounterMetricFamily(
        "courselight_requests", "Requests answered", labels=["endpoint", "status"]
    )
    for (endpoint, status), count in by_status.items():
        requests.add_metric([endpoint, str(status)], count)
    yield requests

    durations = HistogramMetricFamily(
        "courselight_request_seconds", "Time spent on a request", labels=["endpoint"]
    )
    limits = [*(str(float(limit)) for limit in LIMITS), "+Inf"]
    for endpoint, spent in microseconds.items():
        totals = accumulate(by_bucket[endpoint, bucket] for bucket in range(len(limits)))
        durations.add_metric([endpoint], list(zip(limits, totals, strict=True)), spent / 1e6)
    yield durations
