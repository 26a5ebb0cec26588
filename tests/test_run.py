import pytest

from run import what_is_needed


@pytest.mark.parametrize(
    ("python", "target", "version"),
    [
        ((3, 11), "linux-x86_64", "2.28"),
        ((3, 14), "linux-aarch64", "2.41"),
        ((3, 13), "darwin-arm64", "14.0"),
        ((3, 12), "darwin-arm64", "26.1.2"),
        ((3, 12), "win-amd64", ""),
    ],
)
def test_a_system_with_wheels_needs_nothing(python, target, version):
    assert what_is_needed(python, target, version) == ""


@pytest.mark.parametrize(
    ("python", "target", "version", "named"),
    [
        ((3, 9), "darwin-arm64", "15.1", "this is 3.9"),
        ((3, 15), "linux-x86_64", "2.36", "this is 3.15"),
        ((3, 12), "darwin-x86_64", "15.1", "Intel Mac"),
        ((3, 12), "darwin-arm64", "13.7.1", "macOS 14"),
        ((3, 12), "linux-x86_64", "2.17", "glibc 2.28"),
        ((3, 12), "linux-x86_64", "", "glibc 2.28"),
        ((3, 12), "linux-armv7l", "2.36", "linux-armv7l"),
        ((3, 12), "win-arm64", "", "x64 Python"),
        ((3, 12), "win32", "", "x64 Python"),
    ],
)
def test_a_system_without_wheels_is_named(python, target, version, named):
    assert named in what_is_needed(python, target, version)
