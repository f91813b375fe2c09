"""A patch that shares a copy of its method with others behaves as it does in a copy of its own."""

import random
from threading import Event

from mutemapr.repair.execution import overlays
from mutemapr.repair.judge.verdict import Kind
from mutemapr.repair.patch import Change, Patch
from mutemapr.repair.request import Request
from mutemapr.repair.session import RepairSession
from tests.repair.projects import options, write

LEDGER = """
    import java.util.*;

    class Ledger {
        private final int fee;

        Ledger(int fee) {
            int twice = 2 * fee; // a comment
            this.fee = twice - 1;
        }

        String report(int[] amounts, Object label) {
            final int limit = 7;
            int total = 0, count = 0;
            final int first = amounts[0];
            var notes = new ArrayList<String>();
            int[] sums = {0, 1};
            if (!(label instanceof String name)) return "";
            outer:
            for (int amount : amounts) {
                int net = amount - fee;
                switch (amount) {
                    case limit:
                        total += first;
                        break;
                    case 3:
                        count++;
                    default:
                        if (net < 0) continue outer; else if (net > 20) break;
                        total += net;
                }
                try {
                    sums[net % 3] += count;
                } catch (RuntimeException outside) {
                    notes.add(name + net);
                }
                notes.removeIf(each -> { return each.length() > net; });
            }
            return total + " " + count + notes + sums[1];
        }
    }"""
TEST = """
    public class LedgerTest {
        @Test public void tells() { fail(new Ledger(1).report(new int[] {9, 3, 7, 0, 30, 5}, "n")); }
    }"""


def test_shared_copies_change_no_outcome(tmp_path, monkeypatch):
    def outcome(verdict):
        return [
            (each.failure, each.failure.endswith("AssertionError") and each.message)
            for each in verdict.outcomes.values()
        ]

    folder = write(tmp_path, Ledger=LEDGER, LedgerTest=TEST)
    with RepairSession(folder, options(), prior_only=True, jobs=1) as session:
        findings, worker = session.prepare(Request(), lambda message: None, Event()), session.pool.spare
        singles = [
            Patch((Change(suspect.statement.path, each.edit.splices),))
            for suspect in findings.suspects
            for each in session.decoders.decode(suspect.statement, suspect.hints, 0, 25).result()
        ]
        chance = random.Random(0)
        pairs = (one.joined(other.changes) for one, other in (chance.sample(singles, 2) for _ in range(150)))
        program = findings.suite.baseline.build.program
        given = (Patch(each.changes, "given") for each in {*singles, *filter(None, pairs)})
        own = findings.judge.verdicts(worker, [each for each in given if overlays.fits(each, program)])
        expected = {each.patch: outcome(each) for each in own if each.kind != Kind.UNCOMPILABLE}

        schemas, schema = [], overlays.Schema
        monkeypatch.setattr(
            overlays, "Schema", lambda *given: schemas.append(len(given[1])) or schema(*given)
        )
        shared = findings.judge.verdicts(worker, [Patch(each.changes) for each in expected])
        assert [
            (each.patch.splices, each.compile_errors, outcome(each), expected[each.patch])
            for each in shared
            if outcome(each) != expected[each.patch]
        ] == []
        assert [size for size in schemas if size > 10] == [len(expected)]  # few are compiled again
        assert len(set(map(str, expected.values()))) > 50
