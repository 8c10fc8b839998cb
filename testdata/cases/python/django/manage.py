import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")
    try:
        from django.core.management import execute_from_command_line
    except ImportError as error:
        raise SystemExit("install Django first") from error  # want:none
    execute_from_command_line(sys.argv)
