import os
import subprocess

from mutemapr.java.syntax.source import spliced
from mutemapr_training.corpus import dataset
from mutemapr_training.corpus.manifest import Repository
from mutemapr_training.corpus.mining import mine_all
from mutemapr_training.corpus.workers import executor

DAY = 86_400


class History:
    """A real git repository whose commits are a day apart."""

    def __init__(self, folder):
        self.folder = folder
        self.time = 1_600_000_000
        folder.mkdir(parents=True)
        self.git("init", "--quiet")

    def git(self, *arguments):
        date = f"{self.time} +0000"
        environment = {
            **os.environ,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_AUTHOR_DATE": date,
            "GIT_COMMITTER_DATE": date,
        }
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=environment, text=True).strip()

    def commit(self, message, files):
        self.time += DAY
        for path, content in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", ".")
        self.git("commit", "--quiet", "--message", message)

    def change(self, message, path, *replacements):
        content = (self.folder / path).read_bytes()
        for old, new in replacements:
            assert old.encode() in content
            content = content.replace(old.encode(), new.encode())
        self.commit(message, {path: content})

    def listed(self, split="train", commit="HEAD"):
        return Repository(str(self.folder), commit, split)


def mined(out, *repositories, exclude=(), pattern=None, seed=0, workers=1, scheduler=None):
    with executor(workers, scheduler) as pool:
        return mine_all(repositories, exclude, pattern, seed, out.parent / "clones", out, pool)


def fixes(out):
    return sorted((sample for sample in dataset.read(out) if sample.faults), key=lambda sample: sample.time)


def fixed(sample):
    return spliced(
        sample.text.encode(), [splice for fault in sample.faults for splice in fault.splices]
    ).decode()


CART = "src/main/java/shop/Cart.java"
SHOP = {
    CART: """package shop;

import java.util.ArrayList;
import java.util.List;
import shop.goods.Item;

/** Größe: a comment with a "quote. */
public class Cart {
    private final List<Item> items = new ArrayList<>();
    private String link = "http://example.invalid/größe"; // not /* a comment */ in the string
    private int discount = 5;

    public int total(int limit) {
        int sum = 0;
        int count = 0;
        for (int i = 0; i <= items.size(); i++) {
            Item item = items.get(i);
            if (item != null && item.price().cents() > 0) {
                sum += item.price().cents();
                count++;
            }
        }
        if (count > limit) {
            sum -= discount * count;
        }
        return Math.max(sum, 0);
    }

    public String describe(String title, int width) {
        StringBuilder text = new StringBuilder();
        if (title == null) {
            return "";
        }
        text.append(title.trim());
        int gap = width - title.length();
        while (gap > 0) {
            text.append('.');
            gap--;
        }
        text.append(link);
        return text.toString();
    }

    public boolean add(Item item, int copies) {
        int before = items.size();
        for (int n = 0; n < copies; n++) {
            items.add(item);
        }
        int added = items.size() - before;
        discount = Math.min(discount + added, 20);
        boolean changed = added > 0;
        link = link.toLowerCase();
        return changed;
    }
}
""",
    "src/main/java/shop/goods/Item.java": """package shop.goods;
public class Item extends Named {
    private int secret = 42;
    public Price price() { return new Price(); }
    public Supplier supplier() { return null; }
}
""",
    "src/main/java/shop/goods/Named.java": "package shop.goods; class Named { public String name; }",
    "src/main/java/shop/goods/Price.java": """package shop.goods;
public class Price { public int cents() { return 1; } }
""",
    "src/main/java/shop/goods/Supplier.java": "package shop.goods; public class Supplier {}",
}
BOUND = ("i <= items", "i < items")


def shop(folder):
    history = History(folder)
    history.commit("Open the shop", SHOP)
    return history
