"""How large a bot may be."""

MIB = 1 << 20

MAX_UPLOAD_BYTES = 20 * MIB
# Packing an upload again can make it a little larger. A download of this size may be uploaded.
MAX_STORED_BYTES = 24 * MIB
MAX_UNPACKED_BYTES = 100 * MIB
MAX_FILES = 2_000

# Dropped files (see litter.py) do not count towards the limits above, but skipping them takes time.
MAX_ENTRIES = 50_000
MAX_SKIPPED_BYTES = 200 * MIB

# Decoding text takes several times its size in memory.
MAX_SOURCE_BYTES = 20 * MIB
MAX_MANIFEST_BYTES = 16 * 1024
MAX_PARAMS_BYTES = 32 * 1024  # As JSON. They are stored in a zip's comment, which holds 64 KiB.
MAX_PROJECT_FILE_BYTES = 128 * 1024  # A larger CMakeLists.txt, pom.xml and so on is not read.

MAX_PATH_BYTES = 512
MAX_NAME_BYTES = 255
MAX_DEPTH = 32
