"""What a model's tokens cost, by the list prices that genai-prices ships with. Nothing is fetched."""


def price(model: str, input_tokens: int, output_tokens: int) -> float | None:
    """In US dollars. None for a model whose price is not known."""
    from genai_prices import Usage, calc_price

    provider, _, name = model.partition(":")
    if provider == "ollama":
        return None if name.endswith(("-cloud", ":cloud")) else 0.0
    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        return float(calc_price(usage, name, provider_id=provider).total_price)
    except LookupError:
        return None
