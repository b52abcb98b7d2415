import sys

from botyard.cli import main

sys.exit(main())
