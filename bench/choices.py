"""What the command line chooses for the parts that measure discovery."""

from dataclasses import dataclass

from subjects import Subject


@dataclass
class Choices:
    # Empty for all files, and for the part's own seeds.
    files: list[str]
    seeds: list[int]
    names_short_functions: bool
    leak_seconds: float

    def among(self, subjects: list[Subject]) -> list[Subject]:
        return [subject for subject in subjects if not self.files or subject.name in self.files]
