import random

from mutemapr.java.syntax.source import Splice
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.dataset import Fault, Sample

SECRET = "zanzibar"
NOUNS = ["order", "ticket", "parcel", "invoice", "account", "route", "label", "shelf"]

SOURCE = """class Till {
    int NOUNTotal(int[] NOUNs, int limit, Till other) {
        int sum = 0;
        int count = 0;
        String note = "zanzibar";
        for (int i = 0; i < NOUNs.length; i++) {
            sum += NOUNs[i];
            count++;
        }
        if (count > limit) {
            sum -= limit;
        }
        sum = sum * SCALE;
        limit = other.rest(count);
        return sum;
    }
    int rest(int count) { return count % 2; }
}
"""
BOUND = ("for (", "i <= ", "i < ")  # the statement, the fault, the fix
RESULT = ("return count;", "return count;", "return sum;")
STRING = ("String note", '"zanzibar "', '"zanzibar"')


def sample(*bugs, repository="shop", split="train", noun="order", scale=3):
    text = SOURCE.replace("NOUN", noun).replace("SCALE", str(scale))
    for _, wrong, right in bugs:
        text = text.replace(right, wrong)
    faults = tuple(
        Fault(text.index(statement), (Splice(text.index(wrong), text.index(wrong) + len(wrong), right),))
        for statement, wrong, right in bugs
    )
    return Sample(repository, "0" * 40, 0, "Till.java", split, "commit", text, faults)


def write_data(folder, counts, bugs=((BOUND,), (RESULT,), (BOUND, RESULT), (STRING,))):
    """`counts` gives the number of samples for each repository and split."""
    rng = random.Random(0)
    for (repository, split), count in counts.items():
        samples = [
            sample(*bugs[n % len(bugs)], repository=repository, split=split, noun=rng.choice(NOUNS), scale=n)
            for n in range(count)
        ]
        dataset.write(folder, f"{repository}.{split}.fixes", samples)
        if split == "train":
            clean = Sample(repository, "0" * 40, 0, "Till.java", split, "clean", sample().text, ())
            dataset.write(folder, f"{repository}.clean", [clean])
    dataset.write_library(folder, {})
    return folder
