"""The edit language: where a statement can change, and into what."""
