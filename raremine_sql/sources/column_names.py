"""What the name of a column indicates about its values."""

import re

_IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uuid|guid|key|no|nr|number|index|row|serial|unnamed: \d+|column0+)\W*$)"
    r"|[a-z](?:I[dD]|No|Number|Key)$"
)
_TRANSACTION = "transaction|trans|txn|tx|tid|order|invoice|receipt|basket|cart|ticket|bill|session"
_OWNER = "customer|client|user|member|patient|account|visit|case"
_ITEM = "item|product|sku|article|goods?|stock|movie|track|page|drug|tag"
_NUMBER_SUFFIX = "id|key|code|no|nr|num|number"
_CODE = "id|code|zip|zipcode|postcode|postalcode|postal|plz|fips|sku|ean|upc|gtin|isbn|barcode"

# These match the words of a name, in lower case and joined by spaces.
_TRANSACTION_NAME = re.compile(rf"(.* )?({_TRANSACTION})s? ?({_NUMBER_SUFFIX})?")
_KEY_NAME = re.compile(rf"(.* )?({_OWNER}) ?({_NUMBER_SUFFIX})?|(.* )?(id|key)")
_ITEM_NAME = re.compile(rf"(.* )?({_ITEM})s? ?({_NUMBER_SUFFIX}|name|description)?|description")
_CODE_NAME = re.compile(
    rf"(.* )?({_CODE})( ?\d)?"
    rf"|(.* )?({_TRANSACTION}|{_OWNER}|{_ITEM}|store|shop|phone) ?({_NUMBER_SUFFIX})"
)
_MEASURE_NAME = re.compile(
    r"(.* )?(age|year|month|week|day|hour|count|size|score|price|rating|rank|grade|level)s?( .*)?"
)


def is_identifier_name(name: str) -> bool:
    return bool(_IDENTIFIER.search(name))


def is_transaction_name(name: str) -> bool:
    return bool(_TRANSACTION_NAME.fullmatch(_split_words(name)))


def is_key_name(name: str) -> bool:
    """Whether the column could group rows into transactions.

    >>> [is_key_name(name) for name in ("InvoiceNo", "user", "store_id", "product_id", "age")]
    [True, True, True, False, False]
    """
    is_key = is_transaction_name(name) or bool(_KEY_NAME.fullmatch(_split_words(name)))
    return is_key and not is_item_name(name)


def is_item_name(name: str) -> bool:
    return bool(_ITEM_NAME.fullmatch(_split_words(name)))


def is_measure_name(name: str) -> bool:
    return bool(_MEASURE_NAME.fullmatch(_split_words(name)))


def is_code_name(name: str) -> bool:
    """Whether the column's integers are labels, which have no order.

    >>> [is_code_name(name) for name in ("ZIP", "productID", "item no", "paid", "number of items")]
    [True, True, True, False, False]
    """
    return bool(_CODE_NAME.fullmatch(_split_words(name)))


def _split_words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().lower()
