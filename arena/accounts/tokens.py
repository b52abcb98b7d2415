"""Issuing API tokens, and recognising them."""

import secrets
from hashlib import sha256

from arena.accounts.models import Token, User


def digest_of(secret: str) -> str:
    # A token is 256 random bits, so a fast hash with no salt is enough.
    return sha256(secret.encode(errors="replace")).hexdigest()


def issue(user: User, name: str = "") -> str:
    secret = f"botyard_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=digest_of(secret), ending=secret[-4:])
    return secret


def holder_of(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=digest_of(secret), is_active=True).first()
